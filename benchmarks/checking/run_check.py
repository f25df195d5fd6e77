"""Check the rows on standard input with whichever framesem is on the path, and print verdicts and CPU seconds.

`compare` runs this file, also inside a checkout of an earlier release. So it uses only `load_checker`.
"""

import json
import sys
import time

from framesem import load_checker


def main() -> None:
    job = json.load(sys.stdin)
    checker = load_checker(*job["model"], **job["options"])
    checker({"source": "The first call is slower.", "claim": "It is not."})
    start = time.process_time()
    verdicts = [checker(row) for row in job["rows"]] if job["one_by_one"] else checker(job["rows"])
    json.dump({"verdicts": verdicts, "seconds": time.process_time() - start}, sys.stdout)


if __name__ == "__main__":
    main()

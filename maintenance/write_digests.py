"""Give each bundled file of weights its digest, against which it is checked when it is loaded.

python maintenance/write_digests.py
"""

from pathlib import Path

from modeling_frames.digests import write_digest

if __name__ == "__main__":
    for file in Path(__file__).parents[1].glob("frame*/bundled/**/*.safetensors"):
        write_digest(file)

from transformers.utils import logging

from modeling_frames.hub_files import quiet_loading


def test_loads_that_overlap_as_threads_do_stay_quiet_and_restore_the_settings():
    before, first, second = logging.get_verbosity(), quiet_loading(), quiet_loading()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    meanwhile = logging.get_verbosity()
    second.__exit__(None, None, None)
    assert meanwhile == logging.ERROR != logging.get_verbosity() == before
    assert logging.set_tqdm_hook(None) is None

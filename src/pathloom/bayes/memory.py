"""What a run will need, known before it starts."""

from pathloom.bayes.settings import Settings
from pathloom.bayes.study import Study

BYTES_PER_PAIR = 9  # a correlation and a rule
COPIES = 10  # of the table, while it is cleaned


def needed_bytes(study: Study, settings: Settings, jobs: int) -> float:
    """Each core has its own resample, beside the fit to all samples."""
    count = len(study.nodes) * (2 if study.time else 1)
    fits = 1 + (min(jobs, settings.resamples) or 1)
    return fits * BYTES_PER_PAIR * count**2 + (COPIES + 2 * fits) * 8 * count * study.table.sample_count

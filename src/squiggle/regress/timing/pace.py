"""How fast the machine itself is just now."""

import asyncio
import hashlib
import os
import time
from functools import partial

_ROUNDS = 60_000


async def time_machine() -> float:
    """Milliseconds for the same job on each core at once. Hashing lets go of Python's lock."""
    job, cores = partial(hashlib.pbkdf2_hmac, "sha512", b"", b"", _ROUNDS), os.cpu_count() or 1
    began = time.perf_counter()
    await asyncio.gather(*(asyncio.to_thread(job) for _ in range(cores)))
    return round((time.perf_counter() - began) * 1000, 1)

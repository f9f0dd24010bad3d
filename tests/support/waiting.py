import time


def wait_for(condition, timeout=60):
    """The first true value that `condition` returns."""
    began = time.monotonic()
    while not (value := condition()):
        waited = time.monotonic() - began
        assert waited < timeout, f"still waiting after {timeout} s"
        # Asking often would take the cores from what is waited for.
        time.sleep(min(0.03 + waited / 8, 0.25))
    return value

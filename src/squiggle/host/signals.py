"""The signals that mean "stop, and clean up"."""

import signal


def stop_signals() -> list[signal.Signals]:
    # Under nohup a hang-up is meant to be ignored.
    hang_up = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]
    return [signal.SIGINT, signal.SIGTERM, *hang_up]

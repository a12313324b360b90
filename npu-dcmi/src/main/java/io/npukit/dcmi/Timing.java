package io.npukit.dcmi;

import java.time.Duration;

/** The deadline of each kind of call, and the pause within an out-of-band reset. */
record Timing(Duration query, Duration init, Duration vnpu, Duration reset, Duration resetPause) {}

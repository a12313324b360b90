package io.npukit.dcmi;

import java.time.Duration;

/**
 * How the calls of one C function have fared since the library was loaded. A query that takes
 * several calls counts once, under the function that it tries first.
 *
 * @param calls those that have finished, whatever their outcome
 * @param time the sum over the finished calls
 * @param stalls how often a caller got {@link Reading.Stalled}, other than for an interrupt or a
 *     closed driver
 * @param stuck the calls that are past their deadline now
 */
public record CallTotals(String function, long calls, Duration time, long stalls, int stuck) {}

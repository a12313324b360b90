package io.npukit.metrics;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * How a program stands with the API server.
 *
 * @param silence the time since the server last gave word, or since the first attempt
 * @param watching whether a watch is open, on which silence is normal
 * @param credentialsExpiry empty for credentials that name no end
 */
public record ApiStatus(Duration silence, boolean watching, Optional<Instant> credentialsExpiry) {}

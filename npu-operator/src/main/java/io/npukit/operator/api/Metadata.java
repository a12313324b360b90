package io.npukit.operator.api;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What the operator reads of an object's metadata. */
public record Metadata(
    String name,
    String uid,
    String resourceVersion,
    long generation,
    Map<String, String> annotations,
    Optional<Instant> deletionTimestamp) {}

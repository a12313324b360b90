package io.npukit.operator.api;

import java.util.Optional;

/**
 * The driver that one node should have.
 *
 * @param version compared without regard to case. With {@link Mode#PREINSTALLED} it may be empty.
 * @param source empty with {@link Mode#PREINSTALLED}, and while the pool has none for this node
 * @param firmwareVersion empty to leave the firmware alone
 * @param installForAll whether every user may open the devices
 */
public record Driver(
    Mode mode,
    String version,
    Optional<Source> source,
    String firmwareVersion,
    Optional<Source> firmwareSource,
    boolean installForAll) {}

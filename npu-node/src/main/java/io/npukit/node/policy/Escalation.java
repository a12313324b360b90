package io.npukit.node.policy;

import io.npukit.dcmi.FaultCode;
import io.npukit.node.FaultLevel;
import java.time.Instant;
import java.util.Optional;

/**
 * A level that a frequency or duration rule imposes on a chip.
 *
 * @param code the fault that met the rule, which may have ended since
 * @param reason why, in words for an admin
 * @param until the last moment of it, unless the fault returns; empty while the fault is active,
 *     and where only an admin can end it
 */
public record Escalation(
    FaultCode code, FaultLevel level, String reason, Optional<Instant> until) {}

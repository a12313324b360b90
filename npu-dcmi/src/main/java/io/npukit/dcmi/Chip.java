package io.npukit.dcmi;

import java.util.Optional;
import java.util.OptionalInt;

/**
 * The identity of one AI chip.
 *
 * @param family empty if the chip belongs to no family that this library knows
 * @param name the driver's name for the chip, such as {@code 910ProB}, in printable ASCII
 * @param product such as {@code Atlas 300I Duo}; empty where the driver has none, as on every 910,
 *     A2 and A3
 * @param boardId tells products of one family apart; the same number recurs across families
 * @param pciAddress such as {@code 0000:c1:00.0}; empty on SoC boards, and not unique: the chips of
 *     one card may share it
 */
public record Chip(
    PhysicalId physicalId,
    LogicId logicId,
    ChipAddress address,
    Optional<Family> family,
    String name,
    Optional<String> product,
    OptionalInt boardId,
    Optional<String> pciAddress) {}

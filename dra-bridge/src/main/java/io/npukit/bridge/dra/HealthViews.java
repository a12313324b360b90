package io.npukit.bridge.dra;

import io.npukit.bridge.kubelet.ClaimNames;
import io.npukit.kubelet.DeviceHealth;
import io.npukit.node.Availability;
import io.npukit.node.ChipStatus;
import io.npukit.node.NodeSnapshot;
import io.npukit.node.ledger.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A snapshot in the terms of the kubelet's health stream. Pure. */
final class HealthViews {
  private HealthViews() {}

  /**
   * Returns the health of the devices of claims, and of all others too if their pool is known. A
   * chip in doubt stays healthy for the job that holds it, and one that is not polled has no
   * health.
   */
  static List<DeviceHealth> of(NodeSnapshot node, Optional<String> pool) {
    Map<Token, String> pools = new TreeMap<>();
    pool.ifPresent(
        name -> {
          node.whole().forEach(chip -> pools.put(new Token(chip.id()), name));
          node.listed()
              .forEach(
                  chip ->
                      node.staticVnpus(chip)
                          .forEach(vnpu -> pools.put(Token.vnpu(chip.id(), vnpu.id()), name)));
        });
    node.occupancy()
        .ledger()
        .claims()
        .forEach(claim -> claim.uses().forEach(use -> pools.put(use.token(), use.pool())));
    List<DeviceHealth> health = new ArrayList<>();
    pools.forEach(
        (token, name) ->
            node.chip(token.namesake())
                .filter(
                    chip -> chip.availability() != Availability.UNLISTED || chip.isLeftToClaim())
                .ifPresent(chip -> health.add(of(chip, token, name))));
    return health;
  }

  private static DeviceHealth of(ChipStatus chip, Token token, String pool) {
    String device = ClaimNames.device(token);
    if (token
        .vnpu()
        .filter(id -> chip.vnpus().stream().noneMatch(it -> it.id().equals(id)))
        .isPresent()) {
      return new DeviceHealth(pool, device, false, "the vNPU no longer exists");
    }
    return chip.isLeftToClaim()
        ? new DeviceHealth(pool, device, true, "")
        : new DeviceHealth(pool, device, chip.availability().listedHealthy(), chip.reason());
  }
}

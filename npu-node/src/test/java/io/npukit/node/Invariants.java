package io.npukit.node;

import io.npukit.node.ModelChip.Maker;
import io.npukit.node.ModelChip.Part;

/** What must never happen, judged by the model's truth and not by what the plugin believes. */
final class Invariants {
  private Invariants() {}

  static void checkResetOrder(ModelChip chip, World world) {
    require(world.resetSaved, "A reset is not on record", chip, "is reset all the same");
    checkGoingDown(chip);
    require(chip.processes() == 0, "A chip in use is reset", chip, "has a process");
    // A lost chip cannot show its vNPUs, and they are gone with it.
    require(chip.lost || chip.parts.isEmpty(), "A chip in use is reset", chip, "has a vNPU");
  }

  static void checkGoingDown(ModelChip chip) {
    require(chip.holders.isEmpty(), "A chip in use is reset", chip, "belongs to a pod");
  }

  static void checkDestruction(ModelChip chip, Part part) {
    require(part.maker != Maker.ADMIN, "Another's vNPU is destroyed", chip, "has it from an admin");
    String rule = "A vNPU in use is destroyed";
    require(chip.holderOf(part).isEmpty(), rule, chip, "has it for a live pod");
    require(!part.clungTo, rule, chip, "has a container on it");
    // Beside other vNPUs, no query tells whose the process is.
    require(!part.usedByHost || chip.parts.size() > 1, rule, chip, "has a process on it");
  }

  static void checkGrant(ModelPod pod, World world) {
    ModelChip chip = pod.chip;
    require(!chip.separated, "A separated chip comes back", chip, "is granted");
    require(!chip.isResetting(world.now), "A chip in use is reset", chip, "is granted meanwhile");
    for (Part part : chip.parts) {
      boolean shared =
          pod.vnpu.isPresent()
              ? pod.vnpu.get().equals(part.id) && part.maker != Maker.PLUGIN
              : part.listed || world.dynamic;
      require(!shared, "Two owners", chip, "is granted with another's vNPU");
    }
    pod.vnpu.ifPresent(
        id ->
            require(chip.part(id).isPresent(), "A vNPU is missing", chip, "lacks the one granted"));
  }

  static void checkOwners(ModelChip chip, int cores) {
    if (chip.isHeldWhole()) {
      require(chip.holders.size() == 1, "Two owners", chip, "is held whole, and by another pod");
      for (Part part : chip.parts) {
        require(part.maker != Maker.PLUGIN, "Two owners", chip, "is held whole, and split");
      }
      return;
    }
    int taken = 0;
    int slots = 0;
    for (ModelPod pod : chip.holders) {
      int slot = 1 << ((pod.vnpu.orElseThrow().value() - 100) % 16);
      require((slots & slot) == 0, "Two owners", chip, "has one vNPU for two pods");
      slots |= slot;
      taken += pod.tokens.size();
    }
    require(taken <= cores, "Two owners", chip, "has fewer cores than its pods hold");
  }

  /**
   * Checks what Kubernetes is told of a chip.
   *
   * @param podsKnown whether the API server, if there is one, has answered the running plugin
   */
  static void checkStatus(ModelChip chip, ChipStatus status, boolean podsKnown) {
    boolean healthy = status.availability().listedHealthy();
    require(!chip.separated || !healthy, "A separated chip comes back", chip, "is listed healthy");
    if (podsKnown && !chip.troubled && status.availability() == Availability.WITHDRAWN) {
      for (ModelPod pod : chip.holders) {
        require(!pod.reported, "A healthy job's chip is listed unhealthy", chip, status.reason());
      }
    }
  }

  private static void require(boolean holds, String rule, ModelChip chip, String finding) {
    if (!holds) {
      throw new AssertionError(rule + ": " + chip + " " + finding);
    }
  }
}

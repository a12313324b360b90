package io.npukit.node;

import java.time.Instant;
import java.time.InstantSource;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/** What the parts of one episode's model share: dice, clock, chips and outages. */
final class World implements InstantSource {
  private static final long EPOCH_MILLIS = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

  /** What can be out of order, beside a chip. */
  enum Outage {
    SCAN,
    PROCESS_LIST,
    VNPU_LIST,
    CHECKPOINT,
    POD_RESOURCES,
    /** The kubelet has restarted, and its pod resources answer with no pods. */
    POD_RESOURCES_BLANK,
    API_SERVER,
    DISK
  }

  /** The plugin's process dies here. */
  static final class Crash extends RuntimeException {
    Crash() {
      super("the plugin dies", null, false, false);
    }
  }

  final SplittableRandom random;
  final Outcomes tally;
  final Rig rig;
  final List<ModelChip> chips;
  final boolean hasApiServer;
  final boolean dynamic;
  final Set<Outage> outages = EnumSet.noneOf(Outage.class);

  /** Whether the driver's changes may fail or time out, and the plugin die among them. */
  boolean flaky;

  /** Whether the disk tells of a reset under way. */
  boolean resetSaved;

  long now;

  World(long seed, Outcomes tally) {
    this.random = new SplittableRandom(seed);
    this.tally = tally;
    this.rig = Rig.draw(random);
    this.chips = rig.build();
    this.dynamic = rig.cores > 0 && !oneIn(3);
    this.hasApiServer = dynamic || oneIn(2);
    this.flaky = !oneIn(3);
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(EPOCH_MILLIS + now);
  }

  boolean oneIn(int times) {
    return random.nextInt(times) == 0;
  }

  <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  boolean isOut(Outage source) {
    return outages.contains(source);
  }

  void maybeCrash() {
    if (flaky && oneIn(16)) {
      throw new Crash();
    }
  }

  @Override
  public String toString() {
    return "%s, %s, %s API server, at %d ms, outages %s"
        .formatted(
            rig,
            dynamic ? "dynamic vNPUs" : "whole chips",
            hasApiServer ? "an" : "no",
            now,
            outages);
  }
}

package io.npukit.benchmarks.soak;

import io.npukit.testkit.dcmi.SimulatedLibrary;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** What goes wrong around the plugin. Each trouble has its own pace, so they overlap at random. */
record Troubles(Stage stage) {
  private static final int CHIPS = 8;
  private static final int FLOOD_ROUNDS = 250;
  private static final long HARMLESS = 0x80E21007L;
  private static final long SEPARATE = 0x80E18402L;
  private static final Duration RETRY = Duration.ofMillis(200);

  /** Strikes once, and has ended when it returns. Returns false if now is not the time. */
  interface Strike {
    boolean make(Random random) throws Exception;
  }

  /**
   * One kind of trouble.
   *
   * @param seconds the mean time between two strikes
   */
  record Trouble(int seconds, Strike strike) {}

  List<Trouble> all() {
    return List.of(
        new Trouble(25, this::restartKubelet),
        new Trouble(180, random -> restartApiServer()),
        new Trouble(40, this::hangDriver),
        new Trouble(40, this::floodEvents),
        new Trouble(30, this::lockState),
        new Trouble(30, this::lockLog),
        new Trouble(30, this::limitFiles));
  }

  /** Strikes until the run is over, and first within its first quarter. */
  void repeat(Trouble trouble, Random random) throws Exception {
    int longest = 2000 * trouble.seconds();
    int millis = random.nextInt(Math.min(longest, 250 * stage.plan().seconds()));
    for (Duration gap = Duration.ofMillis(millis); stage.course().pause(gap); ) {
      gap = trouble.strike().make(random) ? Duration.ofMillis(random.nextInt(longest)) : RETRY;
    }
  }

  private boolean restartKubelet(Random random) throws Exception {
    stage.site().kubelet().stop();
    last(random, 0, 1000);
    stage.site().restartKubelet();
    stage.tally().add(Count.KUBELET_RESTARTS);
    return true;
  }

  private boolean restartApiServer() {
    stage.site().plane().startApiServer();
    stage.tally().add(Count.API_RESTARTS);
    return true;
  }

  /** Chips are polled every 5 s, so that each hang catches a call. */
  private boolean hangDriver(Random random) throws InterruptedException {
    SimulatedLibrary driver = stage.site().driver();
    int chip = random.nextInt(3) == 0 ? SimulatedLibrary.ALL_CHIPS : random.nextInt(CHIPS);
    int before = driver.hungCalls();
    driver.hang(SimulatedLibrary.ALL_FUNCTIONS, chip);
    last(random, 5000, 8000);
    boolean caught = driver.hungCalls() > before;
    driver.release(SimulatedLibrary.ALL_FUNCTIONS, chip);
    stage.tally().add(Count.DRIVER_HANGS, caught ? 1 : 0);
    return caught;
  }

  /** One chip fails and recovers over and over, while all of them report harmless faults. */
  private boolean floodEvents(Random random) {
    if (!stage.plugin().life().isInService()) {
      return false;
    }
    SimulatedLibrary driver = stage.site().driver();
    int flapping = random.nextInt(CHIPS);
    for (int round = 0; round < FLOOD_ROUNDS; round++) {
      driver.raise(flapping, SEPARATE);
      driver.oneOff(round % CHIPS, HARMLESS, 1);
      driver.recover(flapping, SEPARATE);
      driver.oneOff(flapping, HARMLESS, 1);
    }
    stage.tally().add(Count.FAULT_EVENTS, 4 * FLOOD_ROUNDS);
    return true;
  }

  private boolean lockState(Random random) throws Exception {
    stage.stateFolder().lockInterruptibly();
    try {
      Site.setMode(stage.site().stateFolder(), "r-x------");
      last(random, 500, 4000);
      stage.tally().add(Count.STATE_LOCKS);
      return true;
    } finally {
      try {
        Site.setMode(stage.site().stateFolder(), "rwx------");
      } finally {
        stage.stateFolder().unlock();
      }
    }
  }

  private boolean lockLog(Random random) throws Exception {
    if (!stage.plugin().lockLog()) {
      return false;
    }
    try {
      last(random, 500, 4000);
    } finally {
      stage.plugin().unlockLog();
    }
    stage.tally().add(Count.LOG_LOCKS);
    return true;
  }

  /** A limit of a few bytes lets a write begin and then cuts it short, as a full disk does. */
  private boolean limitFiles(Random random) throws Exception {
    if (!stage.plugin().limitFiles(Integer.toString(random.nextInt(100)))) {
      return false;
    }
    last(random, 500, 4000);
    stage.plugin().limitFiles("unlimited");
    stage.tally().add(Count.SIZE_LIMITS);
    return true;
  }

  private void last(Random random, int fromMillis, int toMillis) throws InterruptedException {
    stage.course().pause(Duration.ofMillis(random.nextInt(fromMillis, toMillis)));
  }
}

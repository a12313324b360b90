package io.npukit.benchmarks.soak;

import java.time.Duration;
import java.util.Random;

/** Kills the plugin and starts it again: mostly at work, and sometimes over a damaged ledger. */
record Killer(Stage stage, Random random) {
  private static final int ONE_EARLY_KILL_IN = 5;
  private static final int ONE_DAMAGE_IN = 6;
  private static final int LATEST_EARLY_KILL_MILLIS = 1500;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  void run() throws Exception {
    int kills = stage.plan().kills();
    for (int kill = 1; kill <= kills; kill++) {
      awaitTurn(stage.plan().timeOfKills().multipliedBy(kill).dividedBy(kills));
      if (stage.course().isOver()) {
        return;
      }
      if (random.nextInt(ONE_DAMAGE_IN) == 0 || kill == kills) {
        restartOverDamage();
      } else {
        kill();
        stage.plugin().start();
      }
    }
  }

  /** After a start that was too slow for the plan, the next kills catch up, and strike early. */
  private void awaitTurn(Duration due) throws Exception {
    Course course = stage.course();
    Duration jitter = Duration.ofMillis(random.nextInt(LATEST_EARLY_KILL_MILLIS));
    if (random.nextInt(ONE_EARLY_KILL_IN) != 0 && !course.hasPassed(due)) {
      Duration left = stage.plan().timeOfKills().minus(course.elapsed());
      course.await(left, stage.plugin().life()::isInService);
      course.pause(due.minus(course.elapsed()));
    }
    course.pause(jitter);
  }

  private void kill() throws Exception {
    if (!stage.plugin().life().process().isAlive()) {
      stage.judge().violation("The plugin had exited before it was killed.");
    }
    if (stage.plugin().life().isInService()) {
      stage.tally().add(Count.KILLS_IN_SERVICE);
    }
    stage.plugin().kill();
    stage.tally().add(Count.KILLS);
  }

  private void restartOverDamage() throws Exception {
    LedgerFile ledger = new LedgerFile(stage.site().ledger());
    stage.stateFolder().lockInterruptibly();
    try {
      kill();
      byte[] remains = ledger.damage(new Random(random.nextLong()));
      stage.plugin().start();
      if (stage.course().await(PATIENCE, () -> ledger.takeSetAside(remains))) {
        stage.tally().add(Count.LEDGERS_SET_ASIDE);
      } else if (!stage.course().isCalledOff()) {
        stage.judge().violation("A damaged ledger was not set aside.");
      }
    } finally {
      stage.stateFolder().unlock();
    }
  }
}

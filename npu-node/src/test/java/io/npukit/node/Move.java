package io.npukit.node;

/** The kinds of step in the simulation, and how often each is drawn. */
enum Move {
  SCAN(Kind.DUTY, 30),
  READ_HEALTH(Kind.DUTY, 120),
  READ_DETAILS(Kind.DUTY, 120),
  READ_KUBELET(Kind.DUTY, 100),
  READ_PODS(Kind.DUTY, 40),
  SYNC_SEPARATIONS(Kind.DUTY, 30),
  TICK(Kind.DUTY, 30),
  SAVE(Kind.DUTY, 60),
  WORK_ON_RESET(Kind.DUTY, 200),
  SWEEP_VNPUS(Kind.DUTY, 60),

  BIND_POD(Kind.LIFE, 14),
  ADMIT_POD(Kind.LIFE, 60),
  ADVANCE_POD(Kind.LIFE, 8),
  END_POD(Kind.LIFE, 8),
  DELETE_POD(Kind.LIFE, 40),
  REWRITE_CHECKPOINT(Kind.LIFE, 20),
  RAISE_FAULT(Kind.LIFE, 12),
  CLEAR_FAULT(Kind.LIFE, 3),
  END_PROCESSES(Kind.LIFE, 12),
  END_OUTAGE(Kind.LIFE, 14),
  RELEASE(Kind.LIFE, 12),
  REMOVE_VNPU_BY_HAND(Kind.LIFE, 4),
  RESUME(Kind.LIFE, 20),

  LOSE_CHIP(Kind.MISHAP, 1),
  FLAP_LINK(Kind.MISHAP, 1),
  START_HOST_PROCESS(Kind.MISHAP, 8),
  MAKE_VNPU_BY_HAND(Kind.MISHAP, 4),
  SEPARATE(Kind.MISHAP, 3),
  PAUSE(Kind.MISHAP, 1),
  MUTE_CHIP(Kind.MISHAP, 1),
  BEGIN_OUTAGE(Kind.MISHAP, 6),
  RESTART_PLUGIN(Kind.MISHAP, 4),
  REBOOT(Kind.MISHAP, 2);

  /** When a move is drawn. */
  enum Kind {
    /** The work of one of the plugin's threads, which goes on after the faults have stopped. */
    DUTY,
    /** In every episode. */
    LIFE,
    /** In half of the episodes, so that no mishap always hides another. */
    MISHAP
  }

  final Kind kind;
  final int weight;

  Move(Kind kind, int weight) {
    this.kind = kind;
    this.weight = weight;
  }
}

package io.npukit.operator.control;

import io.npukit.operator.api.Step;
import io.npukit.operator.decide.Member;
import io.npukit.operator.decide.Permits;
import io.npukit.operator.decide.Progress;
import io.npukit.operator.decide.Rollout;
import io.npukit.operator.decide.Situation;
import io.npukit.operator.decide.Steps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Every node in brief, and the one place where a turn or a reboot is granted. A grant counts from
 * before it is written, and until the API server has said that it is over. Thread-safe.
 */
final class Fleet {
  private static final Permits NOTHING = new Permits(false, false, false, false);

  private final Map<String, Member> members = new HashMap<>();
  private final Runnable changed;

  Fleet(Runnable changed) {
    this.changed = changed;
  }

  /** Returns the next state without granting anything. */
  Progress foresee(Situation situation) {
    Progress at = Progress.of(situation.record().status());
    if (at.operation().isEmpty()) {
      return Steps.next(situation, NOTHING);
    }
    Member self = Member.of(situation, at);
    Map<String, Member> all;
    synchronized (this) {
      all = new HashMap<>(members);
    }
    all.put(self.name(), self);
    return Steps.next(situation, Rollout.permits(self, situation.policies(), all.values()));
  }

  /** Returns the next state of a node that was just read from the API server. */
  synchronized Progress decide(Situation situation) {
    note(situation, Progress.of(situation.record().status()));
    Progress next = foresee(situation);
    Member claim = Member.of(situation, next);
    // A failure stops the others at once, but a turn is free only when its end has been written.
    if (claim.out() || claim.step() == Step.FAILED) {
      put(claim);
    }
    return next;
  }

  /** Takes a state that is recorded. */
  void note(Situation situation, Progress recorded) {
    put(Member.of(situation, recorded));
  }

  synchronized void forget(String name) {
    if (members.remove(name) != null) {
      changed.run();
    }
  }

  synchronized Optional<Member> member(String name) {
    return Optional.ofNullable(members.get(name));
  }

  synchronized List<Member> members() {
    return List.copyOf(members.values());
  }

  private synchronized void put(Member member) {
    if (!member.equals(members.put(member.name(), member))) {
      changed.run();
    }
  }
}

package io.npukit.node.policy;

import com.google.gson.JsonParser;
import io.npukit.dcmi.FaultCode;
import io.npukit.dcmi.FaultEvent;
import io.npukit.node.FaultLevel;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** One chip's history under a policy, driven the way the node drives it. Times are milliseconds. */
abstract class Timeline {
  static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  static final long DAY = 86_400_000;
  static final FaultCode MEMORY = FaultCode.parse("80E01801");
  static final FaultCode LINK = FaultPolicy.LINK_DOWN;

  FaultPolicy policy = FaultPolicy.builtIn();
  FaultHistory history = FaultHistory.NONE;

  static Instant at(long millis) {
    return START.plusMillis(millis);
  }

  /** Takes JSON with single quotes. */
  void customize(String json) {
    policy = policy.withCustomization(json.replace('\'', '"'));
  }

  static String frequency(FaultCode code, int times, String level, String more) {
    return "'FaultFrequency':[{'EventId':['%s'],'TimeWindow':3600,'Times':%d,'FaultHandling':'%s'%s}]"
        .formatted(code, times, level, more);
  }

  static String duration(FaultCode code, int timeout, int recovery, String level) {
    return "'FaultDuration':[{'EventId':['%s'],'FaultTimeout':%d,'RecoverTimeout':%d,'FaultHandling':'%s'}]"
        .formatted(code, timeout, recovery, level);
  }

  void poll(long millis, FaultCode... active) {
    history = history.observe(policy, Set.of(active), at(millis));
  }

  /** The code stays active until a poll misses it, also after a recovery. */
  void event(long millis, FaultCode code, FaultEvent.Kind kind) {
    history = history.signalled(policy, code, kind, at(millis));
    poll(millis, code);
  }

  void blip(long millis, FaultCode code) {
    poll(millis, code);
    poll(millis + 1);
  }

  void restart(long millis, FaultCode... active) {
    history = stored(history).found(policy, Set.of(active), at(millis));
  }

  static FaultHistory stored(FaultHistory history) {
    return FaultHistory.fromJson(
        JsonParser.parseString(history.toJson().toString()).getAsJsonObject());
  }

  List<FaultLevel> levels() {
    return history.escalations().stream().map(Escalation::level).toList();
  }
}

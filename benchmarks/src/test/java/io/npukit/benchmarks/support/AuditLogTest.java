package io.npukit.benchmarks.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AuditLogTest {
  private static final Span SPAN = new Span(at(10), at(20));

  @Test
  void countsEachRequestOnceByWhenItBegan() {
    String log =
        request("list", 9, 11)
            + request("list", 10, 11)
            + request("list", 20, 25)
            + event("RequestReceived", "watch", 12, 12)
            + event("ResponseStarted", "watch", 12, 13)
            + request("patch", 21, 22);

    assertThat(AuditLog.parse(log).begunIn(SPAN))
        .isEqualTo(Map.of("list pods", 2L, "watch pods", 1L));
  }

  @Test
  void aCallLiesWithinASpanOnlyWithBothItsEnds() {
    String log = request("get", 9, 11) + request("get", 10, 20) + request("patch", 19, 21);

    assertThat(AuditLog.parse(log).completedWithin(SPAN)).isEqualTo(1);
  }

  @Test
  void skipsALineThatIsStillBeingWritten() {
    assertThat(AuditLog.parse(request("get", 11, 12) + "{\"stage\":\"Req").begunIn(SPAN))
        .isEqualTo(Map.of("get pods", 1L));
  }

  private static String request(String verb, int received, int answered) {
    return event("RequestReceived", verb, received, received)
        + event("ResponseComplete", verb, received, answered);
  }

  private static String event(String stage, String verb, int received, int now) {
    return """
        {"stage":"%s","verb":"%s","objectRef":{"resource":"pods"},\
        "requestReceivedTimestamp":"%s","stageTimestamp":"%s"}
        """
        .formatted(stage, verb, at(received), at(now));
  }

  private static Instant at(int second) {
    return Instant.ofEpochSecond(second);
  }
}

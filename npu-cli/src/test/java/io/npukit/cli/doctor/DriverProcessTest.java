package io.npukit.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.cli.doctor.DriverFacts.Result;
import io.npukit.command.control.Messages;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DriverProcessTest {
  @Test
  void theAnswerMustComeWithinFourMebibytesOfOutput() throws IOException {
    DriverFacts facts = DriverFacts.without(Result.BROKEN, "", "Its own words.");
    String answer = "\n" + DriverProbe.MARK + Messages.write(facts) + "\n";
    String longest = "x".repeat((4 << 20) - answer.length()) + answer;

    assertThat(answerIn(longest)).contains(facts);
    assertThat(answerIn("x" + longest).orElseThrow().toString()).contains("printed over 4 MiB");
    assertThat(answerIn("Segmentation fault\n")).isEmpty();
  }

  private static Optional<DriverFacts> answerIn(String output) throws IOException {
    return DriverProcess.answerIn(new ByteArrayInputStream(output.getBytes(UTF_8)));
  }
}

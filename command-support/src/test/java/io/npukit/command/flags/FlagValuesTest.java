package io.npukit.command.flags;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class FlagValuesTest {
  private static final Flag FOLDER = Flag.string("stateDir", "DIR", "", "");

  @Test
  void aPathMayBeAsLongAsLinuxAllows() {
    FlagValues longest = given("/" + "a".repeat(4094));
    FlagValues longer = given("/" + "a".repeat(4095));

    assertThat(longest.givenPath(FOLDER)).isPresent();
    assertThat(longer.givenPath(FOLDER)).isEmpty();
    assertThat(longer.problems())
        .containsExactly("-stateDir has over 4,095 bytes. Give a path, not what is in it.");
  }

  private static FlagValues given(String path) {
    return new FlagValues(GoFlagParser.parse(List.of(FOLDER), List.of("-stateDir=" + path)));
  }
}

package io.npukit.command.flags;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoLiteralsTest {
  @ParameterizedTest
  @CsvSource({
    "0,0",
    "-0,0",
    "+7,7",
    "-1,-1",
    "0x1F,31",
    "0X1f,31",
    "0o17,15",
    "0O17,15",
    "017,15",
    "00,0",
    "0b101,5",
    "0B1,1",
    "-0x10,-16",
    "1_000,1000",
    "0x_1_0,16",
    "0_7,7",
    "9223372036854775807,9223372036854775807",
    "-9223372036854775808,-9223372036854775808"
  })
  void readsIntegersInEveryBaseThatGoDoes(String text, long value) {
    assertThat(GoLiterals.integer(text)).hasValue(value);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        "+",
        "--1",
        "+-1",
        "0x",
        "0x-1",
        "0x_",
        "08",
        "0b2",
        "_1",
        "1_",
        "1__0",
        " 1",
        "1.0",
        "5s",
        "1e3",
        "٣",
        "9223372036854775808"
      })
  void refusesIntegersThatGoRefuses(String text) {
    assertThat(GoLiterals.integer(text)).isEmpty();
  }

  @Test
  void anUnsignedNumberTakesNoSign() {
    assertThat(GoLiterals.unsigned("0x1")).hasValue(1);
    assertThat(GoLiterals.unsigned("+1")).isEmpty();
    assertThat(GoLiterals.unsigned("-1")).isEmpty();
  }

  @Test
  void readsExactlyGosTwelveBooleans() {
    for (String text : new String[] {"1", "t", "T", "true", "TRUE", "True"}) {
      assertThat(GoLiterals.bool(text)).contains(true);
    }
    for (String text : new String[] {"0", "f", "F", "false", "FALSE", "False"}) {
      assertThat(GoLiterals.bool(text)).contains(false);
    }
    for (String text : new String[] {"", "yes", "tRUE", "2", "true "}) {
      assertThat(GoLiterals.bool(text)).isEmpty();
    }
  }
}

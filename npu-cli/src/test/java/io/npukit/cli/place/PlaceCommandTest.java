package io.npukit.cli.place;

import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.Machine;
import io.npukit.cli.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlaceCommandTest {
  @Test
  void drawsTheRingsAndTheChoiceAndExplainsIt() {
    Run run = Run.of("place --machine 910-8 --free 0,1,2,5 --count 2");

    assertThat(run.status()).isZero();
    assertThat(run.out().replaceAll("[ |]+", " "))
        .contains("ring 0", "ring 1", "CHOSEN CHOSEN free used used free used used")
        .containsPattern("\nChips: 0,1\n.*[Rr]ing");
    assertThat(run.out().lines()).allMatch(line -> line.length() <= 100);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--machine 910-8 --free 1-7 --count 2 | 1,2",
        "--machine 910-8 --free 1-7 --count 2 --policy VENDOR | 4,5",
        "--machine=a3-16 --free=1,2,4-5,5, --count=2 | 4,5",
        "--machine 910-8 --free Ascend910-6,Ascend910-4 --count 2 | 4,6",
        "--machine 310P-3 --count 3 | 0,1,2"
      })
  void choosesByThePolicyAmongTheFreeChips(String options, String chips) {
    assertThat(Run.of("place " + options).out()).contains("\nChips: " + chips + "\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--free 0,1,4,5 --count 4", "--count 3", "--free= --count 1"})
  void aRefusalIsDrawnAndExplainedToo(String options) {
    Run run = Run.of("place --machine 910-8 " + options);

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("ring 1", "\nRefused.\nCannot place").doesNotContain("CHOSEN");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "'' | subcommand",
        "plcae | npukit place",
        "place --machine 910-8 | --count",
        "place --machine 911 --count 1 | 910-8",
        "place --machine 910-8 --count 0 | 1 chip or more",
        "place --machine 910-8 --count two | two",
        "place --machine 910-8 --count 1 --free 8 | 8",
        "place --machine 910-8 --count 1 --free 3-1 | 3-1",
        "place --machine 910-8 --count 1 --free 0-256 | 0 to 255",
        "place --machine 910-8 --count 1 --policy best | compact or vendor",
        "place --batch --count 1 | Leave out"
      })
  void badUsageNamesTheCauseAndPrintsNoAnswer(String arguments, String complaint) {
    Run run = Run.of(arguments);

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(complaint, "--help").doesNotContain("Exception");
    assertThat(run.out()).isEmpty();
  }

  @Test
  void controlCharactersInArgumentsDoNotReachTheTerminal() {
    assertThat(Run.of("place --machine \033[2J --count 1").err()).doesNotContain("\033");
  }

  @Test
  void theHelpListsTheMachines() {
    assertThat(Run.of("place --help").out()).contains(Machine.names()).contains("--batch");
  }
}

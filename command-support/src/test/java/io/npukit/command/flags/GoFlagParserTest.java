package io.npukit.command.flags;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GoFlagParserTest {
  private static final List<Flag> TABLE =
      List.of(
          Flag.bool("verbose", false, "", "loud"),
          Flag.integer("count", 0, -5, 5, ""),
          Flag.string("name", "TEXT", "", ""));

  @ParameterizedTest
  @CsvSource({
    "-count=3,count,3",
    "--count=3,count,3",
    "-count 3,count,3",
    "--count -3,count,-3",
    "-count=1 -count=2,count,2",
    "-count=1 --,count,1",
    "-verbose,verbose,true",
    "-verbose -loud=F,verbose,F",
    "-name=a=b,name,a=b",
    "-name=,name,''",
    "-name -verbose,name,-verbose",
    "-name -h,name,-h",
    "-name --,name,--"
  })
  void readsWhatGoReads(String line, String flag, String value) {
    assertThat(parse(line))
        .isEqualTo(new GoFlagParser.Parsed(Map.of(flag, value), false, List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-h", "--h", "-help", "--help", "-count=1 -h"})
  void recognisesARequestForHelp(String line) {
    assertThat(parse(line).help()).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "---count=1,is not flag syntax",
    "-=1,is not flag syntax",
    "-,is not a flag",
    "extra,extra is not a flag",
    "count=1,Did you mean -count",
    "–count=1,with a plain hyphen",
    "-Count 1,Did you mean -count?",
    "-cuont -1,Did you mean -count?",
    "-zebra=1,Run with -h",
    "-count=x -count=1,from -5 to 5",
    "-verbose=,Use true or false",
    "-verbose F,Write -verbose=false",
    "-verbose no,Write -verbose=true or =false"
  })
  void oneMistakeIsOneProblemAndLaterFlagsAreStillRead(String line, String expected) {
    GoFlagParser.Parsed parsed = parse(line + " -name=later");

    assertThat(parsed.problems()).singleElement().asString().contains(expected);
    assertThat(parsed.values()).containsEntry("name", "later");
  }

  @Test
  void aMissingLastValueIsAProblem() {
    assertThat(parse("-name").problems()).containsExactly("-name needs a value. Write -name=TEXT.");
  }

  @Test
  void flagsAfterTheTerminatorAreNeitherReadNorDroppedInSilence() {
    assertThat(parse("-- -count=1").values()).isEmpty();
    assertThat(parse("-- -count=1").problems()).singleElement().asString().contains("-count=1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-verbose=true -count=1", "-count 1"})
  void severalWordsInOneArgumentAreRecognised(String argument) {
    assertThat(GoFlagParser.parse(TABLE, List.of(argument)).problems())
        .singleElement()
        .asString()
        .contains("its own argument");
  }

  private static GoFlagParser.Parsed parse(String line) {
    return GoFlagParser.parse(TABLE, List.of(line.split(" ")));
  }
}

package io.npukit.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged {@code npukit place}. */
class PlaceIT {
  private static final Path LAUNCHER = Checkout.DISTRIBUTION.resolve("bin/npukit");

  @TempDir Path folder;

  @Test
  void theDocsShowWhatItPrintsEvenThroughALinkWithASpace() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("my npukit"), LAUNCHER);

    String output = run("", link, "place --machine 910-8 --free 0,1,2,5 --count 2");

    assertThat(output).contains("Chips: 0,1");
    assertThat(Checkout.ROOT.resolve("docs/npukit.md")).content(UTF_8).contains(output);
  }

  @Test
  void aBatchIsAnsweredLineByLine() throws Exception {
    String question = "{\"machine\":\"A3-16\",\"free\":[0,1,2,4],\"request\":%d}\n";

    assertThat(
            run(question.formatted(2) + question.formatted(4), LAUNCHER, "place --batch").lines())
        .satisfiesExactly(
            line -> assertThat(line).isEqualTo("{\"chips\":[0,1]}"),
            line -> assertThat(line).startsWith("{\"refused\":\""));
  }

  private String run(String input, Path program, String arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(arguments.split(" ")));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(Files.writeString(folder.resolve("input"), input).toFile())
            .redirectErrorStream(true);
    builder.environment().put("LC_ALL", "C.UTF-8");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}

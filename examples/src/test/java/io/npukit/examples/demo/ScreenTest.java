package io.npukit.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.npukit.allocator.Machine;
import io.npukit.examples.demo.Screen.Caption;
import io.npukit.examples.demo.Screen.Style;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScreenTest {
  @Test
  void colourNeedsATerminalThatWantsIt() {
    assertThat(coloured(true, Map.of())).isTrue();
    assertThat(coloured(true, Map.of("NO_COLOR", ""))).isTrue();
    assertThat(coloured(true, Map.of("NO_COLOR", "1"))).isFalse();
    assertThat(coloured(true, Map.of("TERM", "dumb"))).isFalse();
    assertThat(coloured(false, Map.of())).isFalse();
  }

  @Test
  void colourMarksAChipAndItsCaptionWithoutMovingAnything() throws InterruptedException {
    assertThat(drawing(true)).contains("\033[1;31m[3]\033[0m", "\033[1;31mBROKEN\033[0m");
    assertThat(drawing(true).replaceAll("\033\\[[0-9;]+m", "")).isEqualTo(drawing(false));
  }

  private static boolean coloured(boolean terminal, Map<String, String> environment) {
    return Screen.of(System.out, terminal, environment, "UTF-8").coloured();
  }

  private static String drawing(boolean coloured) throws InterruptedException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Screen(new PrintStream(out, true, UTF_8), false, coloured, true)
        .draw(Machine.named("910-8"), Map.of(3, new Caption("BROKEN", Style.RED)));
    return out.toString(UTF_8);
  }
}

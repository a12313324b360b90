package io.npukit.operator.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.npukit.operator.agent.runtime.CriConfig.Generation;
import io.npukit.operator.api.Blocker;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.tomlj.Toml;
import org.tomlj.TomlParseResult;

/** The text that each goal makes of a configuration. */
class GoalsTest {
  private static final String CRI = "plugins.\"io.containerd.grpc.v1.cri\"";
  private static final String RUNTIMES = CRI + ".containerd.runtimes";
  private static final String SAMPLE = Fixtures.text("config.toml");
  private static final Goal HANDLER = new HandlerGoal("/opt/adr");
  private static final Goal CDI = new CdiGoal();

  @Test
  void theHandlerIsACopyOfRuncAfterTheUntouchedText() throws Obstacle {
    assertThat(edit(HANDLER, SAMPLE))
        .isEqualTo(
            SAMPLE
                + """

                [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.ascend]
                  pod_annotations = ["example.com/*"]
                  runtime_type = "io.containerd.runc.v2"

                [plugins."io.containerd.grpc.v1.cri".containerd.runtimes.ascend.options]
                  BinaryName = "/opt/adr"
                  SystemdCgroup = true
                """);
  }

  @ParameterizedTest
  @CsvSource({
    "'', cri, ONE_WITH_CDI",
    "version = 1, cri, BEFORE_CDI",
    "version = 2, io.containerd.grpc.v1.cri, ONE_WITH_CDI",
    "version = 2, io.containerd.grpc.v1.cri, TWO",
    "version = 3, io.containerd.cri.v1.runtime, TWO"
  })
  void eachVersionHasItsOwnSection(String version, String plugin, Generation generation)
      throws Obstacle {
    String runtimes = "plugins.\"%s\".containerd.runtimes".formatted(plugin);
    String before = version + "\n[" + runtimes + ".runc.options]\nSystemdCgroup = true\n";

    TomlParseResult after = Toml.parse(edit(HANDLER, generation, before).text());

    assertThat(after.getTable("plugins").keySet()).containsExactly(plugin);
    assertThat(after.getString(runtimes + ".ascend.options.BinaryName")).isEqualTo("/opt/adr");
    assertThat(after.getBoolean(runtimes + ".ascend.options.SystemdCgroup")).isTrue();
  }

  @Test
  void withoutAFileContainerdOneKeepsRuncAndTwoGetsVersionThree() throws Obstacle {
    TomlParseResult one = Toml.parse(edit(HANDLER, Generation.ONE_WITH_CDI).text());
    TomlParseResult two = Toml.parse(edit(HANDLER, Generation.TWO).text());

    assertThat(one.getLong("version")).isEqualTo(2);
    assertThat(one.getTable(RUNTIMES).keySet()).containsExactlyInAnyOrder("runc", "ascend");
    assertThat(two.getLong("version")).isEqualTo(3);
    assertThat(two.getTable("plugins.'io.containerd.cri.v1.runtime'.containerd.runtimes").keySet())
        .containsExactly("ascend");
  }

  @Test
  void aNodeWithoutRuncKeepsItsDefaultAndLendsItsCgroupDriver() throws Obstacle {
    TomlParseResult after = Toml.parse(edit(HANDLER, SAMPLE.replaceAll("runc(?!\\.v2)", "crun")));

    assertThat(after.getString(CRI + ".containerd.default_runtime_name")).isEqualTo("crun");
    assertThat(after.getBoolean(RUNTIMES + ".ascend.options.SystemdCgroup")).isTrue();
  }

  @Test
  void aByteOrderMarkAndWindowsLineEndsStay() throws Obstacle {
    for (Goal goal : List.of(HANDLER, CDI)) {
      assertThat(edit(goal, "\uFEFF" + SAMPLE.replace("\n", "\r\n")))
          .isEqualTo("\uFEFF" + edit(goal, SAMPLE).replace("\n", "\r\n"));
    }
  }

  @Test
  void aLastLineWithoutItsEndIsEnded() throws Obstacle {
    assertThat(edit(HANDLER, SAMPLE.strip())).isEqualTo(edit(HANDLER, SAMPLE));
  }

  @Test
  void aWrongHandlerIsRepairedInPlaceWhateverTheCaseOfItsKeys() throws Obstacle {
    String handler =
        """
        [%1$s.ascend]
          runtime_type = "io.containerd.runc.v2"
          snapshotter = "native"
        [%1$s.ascend.options]
          binaryname = %2$s  # ours
          SystemdCgroup = %3$s
        """;
    String wrong = SAMPLE + handler.formatted(RUNTIMES, "'/old'", false);

    assertThat(HANDLER.lack(config(Generation.ONE_WITH_CDI, wrong)).map(Blocker::reason))
        .contains("HandlerWrong");
    assertThat(edit(HANDLER, wrong))
        .isEqualTo(SAMPLE + handler.formatted(RUNTIMES, "\"/opt/adr\"", true));
  }

  @ParameterizedTest
  @ValueSource(strings = {"# [%s.ascend]\n", "[%s.Ascend]\n", "note = '''\n[%s.ascend]\n'''\n"})
  void whatOnlyLooksLikeTheHandlerIsNone(String text) throws Obstacle {
    CriConfig config = config(Generation.ONE_WITH_CDI, SAMPLE + text.formatted(RUNTIMES));

    assertThat(HANDLER.lack(config).map(Blocker::reason)).contains("HandlerMissing");
  }

  @Test
  void aPathStaysTextInTheFile() throws Obstacle {
    String path = "/opt/a\"\n[plugins.evil]\\";

    assertThat(
            Toml.parse(edit(new HandlerGoal(path), SAMPLE))
                .getString(RUNTIMES + ".ascend.options.BinaryName"))
        .isEqualTo(path);
  }

  @Test
  void theLastImportWithCriSettingsIsEditedAndOnlyContainerdTwoMergesThem() throws Obstacle {
    String extra = "[" + CRI + "]\nsandbox_image = 'localhost/other:1'\n";
    String cgroup = RUNTIMES + ".ascend.options.SystemdCgroup";

    TomlText one = edit(HANDLER, Generation.ONE_WITH_CDI, SAMPLE, extra, "oom_score = 1\n");
    TomlText two = edit(HANDLER, Generation.TWO, SAMPLE, extra, "oom_score = 1\n");

    assertThat(List.of(one.path(), two.path())).containsOnly("/1.toml");
    assertThat(Toml.parse(one.text()).getBoolean(cgroup)).isNull();
    assertThat(Toml.parse(two.text()).getBoolean(cgroup)).isTrue();
    assertRefused("ConfigAmbiguous", () -> config(Generation.UNKNOWN, SAMPLE, extra));
  }

  @Test
  void settingsOfVersionTwoWithoutTheVersionAreNotGuessedAt() {
    assertRefused("ConfigAmbiguous", () -> edit(HANDLER, SAMPLE.replace("version = 2\n", "")));
  }

  @Test
  void whatCannotBeEditedSafelyIsRefused() {
    String inline = "version = 2\n[" + CRI + ".containerd]\nruntimes = {runc = {}}\n";

    assertRefused("CannotEdit", () -> edit(HANDLER, inline));
    assertRefused("CannotEdit", () -> edit(HANDLER, SAMPLE.replace("runc.v2", "kata.v2")));
    assertRefused("CriDisabled", () -> edit(HANDLER, "disabled_plugins = ['cri']\n"));
  }

  @Test
  void aSyntaxErrorIsNamedByItsLineAndNotQuoted() {
    assertThatExceptionOfType(Obstacle.class)
        .isThrownBy(() -> edit(HANDLER, SAMPLE.replace("\"not-for-logs\"", "not-for-logs")))
        .withMessage("/0.toml is not valid TOML at line 17. Correct it.");
  }

  @Test
  void cdiIsSwitchedOnInItsSection() throws Obstacle {
    String header = "  [" + CRI + "]\n";
    String off = SAMPLE.replace(header, header + "    enable_cdi = false\n");

    assertThat(List.of(edit(CDI, SAMPLE), edit(CDI, off)))
        .containsOnly(off.replace("enable_cdi = false", "enable_cdi = true"));
  }

  @Test
  void cdiGetsThePluginsFolderBesideTheOthers() throws Obstacle {
    String before = "version = 2\n[" + CRI + "]\ncdi_spec_dirs = [\n  '/etc/cdi', # static\n]\n";

    String after = edit(CDI, Generation.TWO, before).text();

    assertThat(after).contains("# static").doesNotContain("enable_cdi");
    assertThat(Toml.parse(after).getArray(CRI + ".cdi_spec_dirs").toList())
        .containsExactly("/var/run/cdi", "/etc/cdi");
  }

  @Test
  void containerdTwoHasCdiAndOneSixCannotHaveIt() throws Obstacle {
    assertThat(CDI.lack(config(Generation.TWO, SAMPLE))).isEmpty();
    assertRefused("CdiUnsupported", () -> CDI.lack(config(Generation.BEFORE_CDI, SAMPLE)));
  }

  private static String edit(Goal goal, String text) throws Obstacle {
    return edit(goal, Generation.ONE_WITH_CDI, text).text();
  }

  private static TomlText edit(Goal goal, Generation generation, String... texts) throws Obstacle {
    CriConfig config = config(generation, texts);
    assertThat(goal.lack(config)).isPresent();
    return goal.supply(config);
  }

  private static CriConfig config(Generation generation, String... texts) throws Obstacle {
    List<TomlText> files = new ArrayList<>();
    for (String text : texts) {
      files.add(TomlText.parse("/" + files.size() + ".toml", text));
    }
    return CriConfig.of("/0.toml", files, generation);
  }

  private static void assertRefused(String reason, ThrowingCallable work) {
    assertThatExceptionOfType(Obstacle.class)
        .isThrownBy(work)
        .extracting(Obstacle::reason)
        .isEqualTo(reason);
  }
}

package io.npukit.operator.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostTest {
  private static final Duration LONG = Duration.ofMinutes(1);

  @TempDir Path outside;
  private Path root;
  private Host host;

  @BeforeEach
  void makeHost() throws IOException {
    root = Files.createDirectory(outside.resolve("host")).toRealPath();
    host = Host.at(root);
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "/bin/true", "/../../../../../bin/true"})
  void aProgramOfThisMachineIsNotTheHosts(String program) {
    assertThat(Path.of("/bin/true")).isExecutable();

    assertThatThrownBy(() -> host.run(LONG, program))
        .hasMessage("The host has no " + program + ".");
  }

  @Test
  void aLinkRunsTheHostsProgramAndNeverTheOneOutside() throws IOException {
    Path foreign = script(outside.resolve("tool"), "echo outside");
    Files.createSymbolicLink(host.files().makeFolder("/sbin").resolve("tool"), foreign);
    Files.createSymbolicLink(root.resolve("sbin/other"), Path.of("../../tool"));
    assertThat(host.has("tool")).isFalse();
    assertThat(host.has("other")).isFalse();

    script(host.files().resolve(foreign.toString()), "echo inside");

    assertThat(host.run(LONG, "tool").output()).isEqualTo("inside\n");
  }

  @Test
  void aLinkInsideKeepsItsName() throws IOException {
    script(root.resolve("bin/systemctl"), "echo \"${0##*/}\"");
    Files.createSymbolicLink(root.resolve("bin/halt"), Path.of("systemctl"));

    assertThat(host.run(LONG, "halt").output()).isEqualTo("halt\n");
  }

  @Test
  void aProgramGetsTheHostsSearchPathAndNoneOfOurVariables() throws IOException {
    script(root.resolve("bin/show"), "exec /usr/bin/env -u PWD");

    assertThat(host.run(LONG, "show").output().lines())
        .filteredOn(line -> !line.matches("(SHLVL|_)=.*"))
        .hasSize(4)
        .contains("HOME=" + root + "/root", "LC_ALL=C", "NPUKIT_HOST_ROOT=" + root);
    assertThat(host.environment().get("PATH").split(":", -1))
        .allMatch(it -> it.startsWith(root + "/"));
  }

  @Test
  void argumentsStayText() throws IOException {
    script(root.resolve("bin/show"), "printf '<%s>' \"$@\"");

    assertThat(host.run(LONG, "show", "$(echo a)", "b; echo c", "*", "`d`\n").output())
        .isEqualTo("<$(echo a)><b; echo c><*><`d`\n>");
  }

  @Test
  void aProgramThatOverrunsIsKilledWithItsChildren() throws IOException {
    script(root.resolve("bin/slow"), "/bin/sleep 600 &\necho $! >&2\nwait");
    Child child = Child.start("slow", host.builder(List.of("slow"), Map.of()));
    await().atMost(LONG).pollDelay(Duration.ZERO).until(() -> child.errors().endsWith("\n"));
    Path sleeper = Path.of("/proc", child.errors().strip(), "cwd");
    assertThat(sleeper).exists();

    assertThatThrownBy(() -> child.await(Duration.ZERO)).hasMessage("slow did not end within 0 s.");

    await().atMost(LONG).until(() -> !child.isAlive() && !Files.exists(sleeper));
  }

  @Test
  void onlyTheEndOfALongOutputIsKept() throws IOException {
    script(root.resolve("bin/talk"), "/usr/bin/head -c 3000000 /dev/zero\necho last\nexit 3");

    Ran ran = host.run(LONG, "talk");

    assertThat(ran.output().length()).isEqualTo(Ran.OUTPUT_LIMIT);
    assertThat(ran.lastWords()).isEqualTo("last");
    assertThat(ran.status()).isEqualTo(3);
  }

  @Test
  void onlyTheRootOfProcessOneIsEnteredAndNeverOurOwn() {
    assertThatThrownBy(() -> Host.entered(root, outside, Path.of("/")))
        .hasMessageContaining("Cannot enter the host");
    assertThatThrownBy(() -> Host.entered(root, root, root))
        .hasMessageContaining("Cannot enter the host");
  }

  @Test
  void anEnteredHostIsGivenItsOwnPaths() throws IOException {
    script(root.resolve("usr/bin/tool"), "");
    Host entered = Host.entered(root, root, outside);

    assertThat(entered.builder(List.of("tool", entered.argument("/a/../../b")), Map.of()).command())
        .containsExactly("nsenter", "-t", "1", "-m", "--", "/usr/bin/tool", "/b");
  }

  private static Path script(Path file, String body) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\n" + body + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}

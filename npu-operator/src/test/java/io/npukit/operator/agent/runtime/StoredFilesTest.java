package io.npukit.operator.agent.runtime;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.npukit.operator.host.HostTree;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** containerd's files and the agent's records, as they are read from a host. */
class StoredFilesTest {
  private HostTree files;

  @BeforeEach
  void takeRoot(@TempDir Path root) throws IOException {
    files = new HostTree(root);
  }

  @Test
  void importsComeBreadthFirstAndEachOnce() throws IOException {
    files.write("/etc/main.toml", "imports = ['/etc/main.toml', 'conf.d/*.toml', '/absent']");
    files.write("/etc/conf.d/b.toml", "");
    files.write("/etc/conf.d/a.toml", "imports = ['../../last.toml', 'b.toml']");
    files.write("/etc/conf.d/a.toml.bak", "not TOML");
    files.write("/last.toml", "");

    assertThat(ConfigFiles.read(files, "/etc/main.toml"))
        .extracting(TomlText::path)
        .containsExactly(
            "/etc/main.toml", "/etc/conf.d/a.toml", "/etc/conf.d/b.toml", "/last.toml");
  }

  @Test
  void importsAreLimitedInNumber() throws IOException {
    files.write("/main.toml", "imports = ['d/*']");
    for (int i = 0; i < 32; i++) {
      files.write("/d/" + i, "");
    }
    assertThat(ConfigFiles.read(files, "/main.toml")).hasSize(33);

    files.write("/d/more", "");
    assertThatThrownBy(() -> ConfigFiles.read(files, "/main.toml"))
        .hasMessageContaining("more than 32 files");
  }

  @Test
  void aFileThatIsTooLongOrNotUnicodeIsRefused() throws IOException {
    files.write("/long.toml", "#".repeat(ConfigFiles.LONGEST + 1));
    files.write("/latin.toml", "# caf\u00e9\n".getBytes(ISO_8859_1));

    assertThatThrownBy(() -> ConfigFiles.read(files, "/long.toml"))
        .hasMessageContaining("larger than 128 KiB");
    assertThatThrownBy(() -> ConfigFiles.read(files, "/latin.toml")).hasMessageContaining("UTF-8");
  }

  @Test
  void theJournalHasFormatOne() throws IOException {
    assertStoredAs(
        "edit-1.json",
        new Journal(
            Journal.Stage.FAILED,
            "/etc/containerd/config.toml",
            "aa",
            "bb",
            "It did not start.",
            List.of(Instant.parse("2030-01-01T00:00:00Z"))));
  }

  @Test
  void anInstallAttemptHasFormatOne() throws IOException {
    assertStoredAs(
        "install-1.json",
        new RuntimeInstaller.Attempt(
            "aa", "/opt/Ascend-Docker-Runtime/ascend-docker-runtime", "No room."));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "{\"stage\":",
        "{}",
        "{\"format\":2}",
        "{\"format\":1,\"recent\":[\"x\"]}"
      })
  void aDamagedOrNewerRecordIsRefused(String text) throws IOException {
    files.write(Journal.PATH, text);

    assertThatThrownBy(() -> new Records(files).read(Journal.PATH, Journal.class))
        .hasMessageContaining(Journal.PATH + " is damaged, or from a newer release");
  }

  private void assertStoredAs(String fixture, Record value) throws IOException {
    Records records = new Records(files);
    files.write("/old.json", Fixtures.text(fixture));
    records.write("/new.json", value);

    assertThat(records.read("/old.json", value.getClass()).orElseThrow()).isEqualTo(value);
    assertThat(files.text("/new.json")).contains(Fixtures.text(fixture));
  }
}

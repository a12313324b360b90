package io.npukit.operator.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostTreeTest {
  @TempDir Path outside;
  private Path root;
  private HostTree files;

  @BeforeEach
  void makeHost() throws IOException {
    root = Files.createDirectory(outside.resolve("host")).toRealPath();
    files = new HostTree(root);
    Files.writeString(outside.resolve("secret"), "outside");
    Files.writeString(root.resolve("secret"), "inside");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/../secret",
        "/a/../../../secret",
        "//./secret",
        "/up/secret",
        "/a/top/../secret"
      })
  void neitherDotsNorLinksLeaveTheRoot(String path) throws IOException {
    Files.createSymbolicLink(root.resolve("up"), Path.of(".."));
    Files.createSymbolicLink(files.makeFolder("/a").resolve("top"), Path.of("/inner"));

    assertThat(files.text(path)).contains("inside");
  }

  @Test
  void anAbsoluteLinkIsReadAndWrittenInsideTheRoot() throws IOException {
    Path target = outside.resolve("secret");
    Files.createSymbolicLink(root.resolve("link"), target);
    assertThat(files.text("/link")).isEmpty();

    files.write("/link", "new");

    assertThat(target).hasContent("outside");
    assertThat(Path.of(root + target.toString())).hasContent("new");
    assertThat(root.resolve("link")).isSymbolicLink();
  }

  @Test
  void deletingFollowsNoLink() throws IOException {
    Files.createSymbolicLink(files.makeFolder("/tree/deep").resolve("out"), outside);
    Files.createSymbolicLink(root.resolve("link"), Path.of("/secret"));

    files.delete("/tree");
    files.delete("/link");

    assertThat(files.list("/")).containsExactly("secret");
    assertThat(outside.resolve("secret")).exists();
  }

  @Test
  void theRootIsNeverDeleted() {
    assertThatThrownBy(() -> files.delete("/a/..")).isInstanceOf(IllegalArgumentException.class);
    assertThat(root.resolve("secret")).exists();
  }

  @Test
  void aLoopOfLinksIsAnError() throws IOException {
    Files.createSymbolicLink(root.resolve("loop"), Path.of("/loop"));

    assertThatThrownBy(() -> files.resolve("/loop"))
        .hasMessageContaining("too many symbolic links");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "secret", "../secret", "/sec\0ret"})
  void refusesWhatIsNoAbsolutePath(String path) {
    assertThatThrownBy(() -> files.resolve(path)).hasMessageContaining("is no absolute path");
  }

  @Test
  void readsUpToTheLimitAndOnlyRegularFiles() throws IOException {
    assertThat(files.read("/secret", 6)).isPresent();
    assertThatThrownBy(() -> files.read("/secret", 5)).hasMessageContaining("larger than 5 bytes");
    assertThatThrownBy(() -> files.text("/")).hasMessageContaining("not a regular file");
  }

  @Test
  void aReplacedFileKeepsItsModeAndLeavesNoDraft() throws IOException {
    Path file = root.resolve("secret");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));

    files.write("/secret", "new");

    assertThat(file).hasContent("new");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-r-----");
    assertThat(files.list("/")).containsExactly("secret");
  }
}

package io.npukit.cli.importer;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainFileTest {
  @TempDir Path folder;
  private Path path;
  private PlainFile file;

  @BeforeEach
  void readAFile() throws Exception {
    path = Files.writeString(folder.resolve("plain"), "secret");
    file = PlainFile.read(path);
  }

  @Test
  void removalOverwritesTheContent() throws IOException {
    try (InputStream stillOpen = Files.newInputStream(path)) {
      assertThat(file.remove()).isEqualTo(PlainFile.Removal.OVERWRITTEN);

      assertThat(path).doesNotExist();
      assertThat(stillOpen.readAllBytes()).isEqualTo(new byte[6]);
    }
  }

  @Test
  void aReadOnlyFileIsRemovedToo() throws IOException {
    Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("r--------"));
    boolean root = Files.isWritable(path);

    assertThat(file.remove())
        .isEqualTo(root ? PlainFile.Removal.OVERWRITTEN : PlainFile.Removal.READ_ONLY);
    assertThat(path).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"secreT", "secret, and more", ""})
  void anEditedFileIsKept(String edited) throws IOException {
    Files.writeString(path, edited);

    assertThatThrownBy(file::remove).hasMessageContaining("changed");
    assertThat(path).hasContent(edited);
  }

  @Test
  void anotherFileUnderTheSameNameIsKept() throws IOException {
    Files.move(Files.writeString(folder.resolve("new"), "secret"), path, REPLACE_EXISTING);

    assertThatThrownBy(file::remove).hasMessageContaining("replaced");
    assertThat(path).hasContent("secret");
  }

  @Test
  void aLinkPutInItsPlaceIsNotFollowed() throws IOException {
    Path moved = Files.move(path, folder.resolve("moved"));
    Files.createSymbolicLink(path, moved);

    assertThatThrownBy(file::remove).hasMessageContaining("replaced");
    assertThat(moved).hasContent("secret");
  }

  @Test
  void aFileThatHasGoneIsNoFailure() throws IOException {
    Files.delete(path);

    assertThat(file.remove()).isEqualTo(PlainFile.Removal.ALREADY_GONE);
  }
}

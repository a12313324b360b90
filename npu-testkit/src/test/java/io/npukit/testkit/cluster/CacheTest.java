package io.npukit.testkit.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheTest {
  @TempDir Path root;
  @TempDir Path inputs;

  @Test
  void buildsAgainOnlyWhenTheContentOfAnInputChanges() throws IOException {
    Cache cache = new Cache(root);
    Path first = cache.entry("image", input("a", "1"), folder -> touch(folder, "first"));

    assertThat(cache.entry("image", input("b", "1"), folder -> fail("built twice")))
        .isEqualTo(first);
    assertThat(cache.entry("image", input("a", "2"), folder -> touch(folder, "second")))
        .isDirectoryContaining("glob:**/second")
        .isDirectoryNotContaining("glob:**/first");
  }

  @Test
  void neverServesOrKeepsWhatAnInterruptedBuildLeft() throws IOException {
    Cache cache = new Cache(root);
    List<Path> input = input("a", "1");
    assertThatThrownBy(
            () ->
                cache.entry(
                    "image",
                    input,
                    folder -> {
                      touch(folder, "half");
                      throw new ClusterException("interrupted");
                    }))
        .hasMessage("interrupted");

    Path entry = cache.entry("image", input, folder -> touch(folder, "whole"));

    assertThat(entry.toFile().list()).containsExactly("whole");
    assertThat(root.toFile().list())
        .containsExactlyInAnyOrder("lock", entry.getFileName().toString());
  }

  private List<Path> input(String name, String content) throws IOException {
    return List.of(Files.writeString(inputs.resolve(name), content));
  }

  private static void touch(Path folder, String name) {
    try {
      Files.createFile(folder.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

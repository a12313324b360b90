package io.npukit.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.npukit.e2e.Checkout;
import io.npukit.e2e.Programs;
import io.npukit.testkit.cluster.CommandResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The files that the build has packaged for one architecture. */
record Release(Path folder, String architecture) {
  static final String VERSION = System.getProperty("npukit.version");
  static final Release AMD64 = built("amd64");
  static final Release ARM64 = built("arm64");

  static Release built(String architecture) {
    return new Release(Checkout.ROOT.resolve("distribution/target/release"), architecture);
  }

  Path archive() {
    return folder.resolve("npukit-%s-linux-%s.tar.gz".formatted(VERSION, architecture));
  }

  Path image() {
    return folder.resolve("npukit-%s-image-linux-%s.tar".formatted(VERSION, architecture));
  }

  Path bundle() {
    return folder.resolve("npukit-%s-offline-linux-%s.tar".formatted(VERSION, architecture));
  }

  /** Unpacks the archive, and returns the folder that holds {@code bin}. */
  Path unpackArchive(Path target) throws Exception {
    run("tar", "-xf", archive(), "-C", Files.createDirectories(target));
    return target.resolve("npukit-" + VERSION);
  }

  /** Lays the image's layers over each other, and returns the root. */
  Path unpackImage(Path target) throws Exception {
    return unpackImage(image(), target);
  }

  static Path unpackImage(Path image, Path target) throws Exception {
    Path root = Files.createDirectories(target.resolve("root"));
    run("tar", "-xf", image, "-C", target);
    JsonElement manifest =
        JsonParser.parseString(Files.readString(target.resolve("manifest.json")))
            .getAsJsonArray()
            .get(0);
    for (JsonElement layer : manifest.getAsJsonObject().getAsJsonArray("Layers")) {
      run("tar", "-xf", target.resolve(layer.getAsString()), "-C", root);
    }
    return root;
  }

  /** Returns the output of a command that must succeed. */
  static String run(Object... words) throws Exception {
    return expect(0, Map.of("LC_ALL", "C"), words);
  }

  static String expect(int status, Map<String, String> environment, Object... words)
      throws Exception {
    CommandResult result =
        Programs.run(Stream.of(words).map(Object::toString).toList(), environment);
    assertThat(result.status()).as(result.output()).isEqualTo(status);
    return result.output();
  }
}

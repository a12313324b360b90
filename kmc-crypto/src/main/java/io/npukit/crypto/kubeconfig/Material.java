package io.npukit.crypto.kubeconfig;

import static io.npukit.crypto.kubeconfig.KubeConfigException.invalid;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Fetches what a KubeConfig embeds or refers to, and remembers the files. */
final class Material {
  private final Path baseFolder;
  private final Set<Path> files = new LinkedHashSet<>();

  Material(Path baseFolder) {
    this.baseFolder = baseFolder.toAbsolutePath();
  }

  List<Path> files() {
    return List.copyOf(files);
  }

  /** Reads the file that {@code key} names, or the base64 of its twin that ends in "-data". */
  Optional<Pem> pem(Section section, String key) throws KubeConfigException {
    String dataKey = key + "-data";
    if (section.has(key) && section.has(dataKey)) {
      throw invalid(
          section.at(key) + " stands beside " + dataKey + ", which is ambiguous. Keep one.");
    }
    if (section.has(key)) {
      return Optional.of(new Pem(file(section, key), fileSubject(section, key)));
    }
    if (!section.has(dataKey)) {
      return Optional.empty();
    }
    String subject = section.at(dataKey);
    String data = section.text(dataKey);
    refusePlaceholder(data, subject);
    if (data.contains("-----BEGIN")) {
      throw invalid(subject + " is PEM, not base64. Encode it: base64 -w0 FILE.");
    }
    return Optional.of(new Pem(Input.decode(Pem.base64(data, subject), subject), subject));
  }

  String file(Section section, String key) throws KubeConfigException {
    Path file = path(section, key);
    String subject = fileSubject(section, key);
    String text = Input.decode(Input.read(file, subject), subject);
    if (text.isBlank()) {
      throw invalid(subject + " is empty. Check the command or the copy that made it.");
    }
    files.add(file);
    return text;
  }

  Path path(Section section, String key) throws KubeConfigException {
    try {
      // Like kubectl, this drops ".." from a relative path without asking the file system.
      Path path = Path.of(section.text(key));
      return path.isAbsolute() ? path : baseFolder.resolve(path).normalize();
    } catch (InvalidPathException e) {
      throw invalid(section.at(key) + " is not a path on this system. Correct it.");
    }
  }

  static void refusePlaceholder(String value, String subject) throws KubeConfigException {
    if (value.equals("REDACTED") || value.equals("DATA+OMITTED")) {
      throw invalid(
          subject + " is kubectl's placeholder. Export again with kubectl config view --raw.");
    }
  }

  /** Leaves the path out: people paste the key or the token where its path belongs. */
  private String fileSubject(Section section, String key) throws KubeConfigException {
    return section.at(key)
        + (section.text(key).startsWith("/") ? "" : ", relative to " + baseFolder + ",")
        + " names a file that";
  }
}

package io.npukit.e2e.operator;

import io.npukit.operator.api.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The images of the simulated nodes. Only a fetch pod needs its image to have been pushed. */
public final class FakeRegistry {
  /** One attempt of a node to pull a pod's image, with the names of the pod's pull secrets. */
  public record Pull(String node, String image, List<String> secrets) {}

  private final Map<String, Map<String, Path>> images = new ConcurrentHashMap<>();
  private final Set<String> withheld = ConcurrentHashMap.newKeySet();
  private final Set<Pull> pulls = ConcurrentHashMap.newKeySet();

  /** Puts a package into an image, as {@code driver}, {@code firmware} or {@code runtime}. */
  public void push(String image, String name, Path file) {
    images
        .computeIfAbsent(image, unused -> new ConcurrentHashMap<>())
        .put(Names.IMAGE_PACKAGES + "/" + name, file);
  }

  /** Makes any pod's pull of the image fail, or work again. */
  public void setWithheld(String image, boolean fails) {
    if (fails) {
      withheld.add(image);
    } else {
      withheld.remove(image);
    }
  }

  public Set<Pull> pulls() {
    return Set.copyOf(pulls);
  }

  boolean pull(Pull pull, boolean mustBePushed) {
    pulls.add(pull);
    return !withheld.contains(pull.image()) && (!mustBePushed || images.containsKey(pull.image()));
  }

  Optional<Path> file(String image, String path) {
    return Optional.ofNullable(images.getOrDefault(image, Map.of()).get(path));
  }
}

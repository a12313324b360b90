package io.npukit.operator.decide;

import io.npukit.operator.api.Blocker;
import io.npukit.operator.api.Driver;
import io.npukit.operator.api.HostReport;
import io.npukit.operator.api.Source;
import io.npukit.operator.api.Step;
import io.npukit.operator.api.Task;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The pods that bring packages from images, so that the kubelet does the pulling. */
final class Fetches {
  private static final Set<String> PULL_FAILURES =
      Set.of("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull");

  private Fetches() {}

  static List<Task.Fetch> ofDriver(Situation situation, Progress at) {
    if (at.step() != Step.PREPARING || at.operation().isEmpty()) {
      return List.of();
    }
    Driver driver = at.operation().get().driver();
    return Stream.concat(
            of(situation, "driver", driver.source()).stream(),
            of(situation, "firmware", driver.firmwareSource()).stream())
        .toList();
  }

  /** Returns none unless the package is in an image, and the agent lacks it. */
  static List<Task.Fetch> of(Situation situation, String file, Optional<Source> source) {
    List<String> kept =
        situation.record().status().host().map(HostReport::packages).orElse(List.of());
    return source.stream()
        .filter(each -> !each.image().isEmpty() && !kept.contains(each.sha256()))
        .map(
            each ->
                new Task.Fetch(
                    Tasks.name(situation, "fetch", file, each.image(), each.sha256()), file, each))
        .toList();
  }

  /** Says which package has not arrived. */
  static Optional<Blocker> problem(Situation situation, List<Task.Fetch> fetches) {
    return fetches.stream().flatMap(fetch -> problem(situation, fetch).stream()).findFirst();
  }

  private static Optional<Blocker> problem(Situation situation, Task.Fetch fetch) {
    Optional<PodFacts> pod = Tasks.podOf(situation, fetch);
    String image = fetch.source().image();
    if (pod.isEmpty()) {
      return Optional.of(new Blocker("Fetching", Tasks.absent(fetch)));
    } else if (pod.filter(PodFacts::succeeded).isPresent()) {
      return Optional.empty();
    } else if (pod.filter(each -> PULL_FAILURES.contains(each.waiting())).isPresent()) {
      String kernel = situation.packages().map(Packages::kernel).orElse("");
      return Optional.of(
          new Blocker(
              "ImageMissing",
              "The node cannot pull %s, its %s image for kernel %s. No other tag is tried. Push the"
                      .formatted(image, fetch.file(), kernel)
                  + " image, or check the registry mapping and the pull secrets."));
    } else if (pod.filter(PodFacts::finished).isPresent()) {
      return Optional.of(
          new Blocker(
              "BadImage",
              "The pod %s could not copy /packages/%s from %s. The image needs that file, and cp."
                  .formatted(fetch.name(), fetch.file(), image)));
    }
    return Optional.of(
        new Blocker("Fetching", "The pod %s is pulling %s.".formatted(fetch.name(), image)));
  }
}

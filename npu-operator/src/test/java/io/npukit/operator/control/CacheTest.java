package io.npukit.operator.control;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeJson;
import io.npukit.operator.api.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CacheTest {
  private record Pod(String node, String phase) {}

  private final List<String> changed = new ArrayList<>();
  private final Cache<Pod> cache = new Cache<>(CacheTest::read, Pod::node, changed::add);

  @Test
  void aWatchThatLagsDoesNotUndoTheOperatorsOwnWrite() {
    cache.changed(pod("a", 1, "n1", "Pending"));
    cache.learn(pod("a", 3, "n1", "Succeeded"));

    cache.changed(pod("a", 2, "n1", "Running"));

    assertThat(cache.group("n1")).containsExactly(new Pod("n1", "Succeeded"));
  }

  @Test
  void aLateAnswerDoesNotBringBackWhatWasDeleted() {
    cache.deleted(pod("a", 3, "n1", "Running"));

    cache.learn(pod("a", 2, "n1", "Running"));

    assertThat(cache.all()).isEmpty();
  }

  @Test
  void aNewListDropsWhatWentWhileTheWatchWasDown() {
    cache.changed(pod("a", 1, "n1", "Running"));
    changed.clear();

    cache.listed(List.of(cache.trim(pod("b", 2, "n2", "Running"))));

    assertThat(cache.names()).containsExactly("n2");
    assertThat(changed).containsExactlyInAnyOrder("n1", "n2");
  }

  @Test
  void aChangeToNothingThatIsReadWakesNobody() {
    cache.changed(pod("a", 1, "n1", "Running"));

    cache.changed(pod("a", 2, "n1", "Running"));

    assertThat(changed).containsExactly("n1");
  }

  @Test
  void anObjectThatCannotBeReadKeepsItsLastState() {
    cache.changed(pod("a", 1, "n1", "Running"));

    cache.changed(pod("a", 2, "n1", "Unheard of"));

    assertThat(cache.group("n1")).containsExactly(new Pod("n1", "Running"));
  }

  private static Optional<Pod> read(JsonObject pod) {
    if (KubeJson.text(pod, "phase").contains(" ")) {
      throw new IllegalArgumentException("no such phase");
    }
    return Optional.of(new Pod(KubeJson.text(pod, "node"), KubeJson.text(pod, "phase")));
  }

  private static JsonObject pod(String name, int version, String node, String phase) {
    return Json.object(
        "metadata",
        Json.object("name", name, "resourceVersion", "" + version),
        "node",
        node,
        "phase",
        phase);
  }
}

package io.npukit.e2e.volcano;

import static io.npukit.e2e.volcano.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A node's device-info ConfigMap, as the scheduler and an administrator meet it. */
record DeviceInfoMap(VolcanoNode node) {
  static final Map<String, String> LABELS = Map.of("mx-consumer-cim", "true");
  private static final String COLLECTION = "/api/v1/namespaces/kube-system/configmaps";

  JsonObject object() {
    return node.admin().get(path());
  }

  DeviceInfo current() {
    return DeviceInfo.of(object());
  }

  /** Returns the first version seen that passes the assertions. */
  DeviceInfo await(Consumer<DeviceInfo> assertions) {
    DeviceInfo[] seen = new DeviceInfo[1];
    eventually(
        () -> {
          seen[0] = current();
          assertions.accept(seen[0]);
        });
    return seen[0];
  }

  DeviceInfo awaitFree(int... chips) {
    return await(info -> assertThat(info.free()).as("free").isEqualTo(boxed(chips)));
  }

  DeviceInfo awaitUnhealthy(int... chips) {
    return await(info -> assertThat(info.unhealthy()).as("unhealthy").isEqualTo(boxed(chips)));
  }

  /** Returns every version that the plugin has stored, in order, from the audit log. */
  List<DeviceInfo> history() {
    return node.requests().stream()
        .filter(request -> request.resource().equals("configmaps"))
        .filter(request -> request.isWrite() && request.succeeded())
        .map(request -> DeviceInfo.of(request.stored()))
        .toList();
  }

  /** Returns the versions after the first {@code skipped}; there must be some. */
  List<DeviceInfo> historyAfter(int skipped) {
    eventually(() -> assertThat(history()).hasSizeGreaterThan(skipped));
    return history().stream().skip(skipped).toList();
  }

  void create(Map<String, String> labels, Map<String, String> data) {
    node.admin()
        .create(
            COLLECTION, Map.of("metadata", Map.of("name", name(), "labels", labels), "data", data));
  }

  void edit(String key, String value) {
    node.admin().patch(path(), Map.of("data", Map.of(key, value)));
  }

  void delete() {
    node.admin().delete(path());
  }

  /** Asserts what a scheduler needs of every version. */
  void assertEveryVersionIsAcceptable() {
    DeviceInfo previous = new DeviceInfo(Map.of());
    for (DeviceInfo version : history()) {
      assertThat(version.hasValidCheckCode()).as("CheckCode of %s", version).isTrue();
      assertThat(version.deviceList()).containsKey(node.resource());
      assertThat(version.free()).as("%s", version).noneMatch(version.unhealthy()::contains);
      if (!version.config().equals(previous.config())) {
        assertThat(version.updateTime()).as("%s", version).isGreaterThan(previous.updateTime());
      }
      previous = version;
    }
  }

  private String name() {
    return "mindx-dl-deviceinfo-" + node.name();
  }

  private String path() {
    return COLLECTION + "/" + name();
  }

  private static List<Integer> boxed(int... chips) {
    return IntStream.of(chips).boxed().toList();
  }
}

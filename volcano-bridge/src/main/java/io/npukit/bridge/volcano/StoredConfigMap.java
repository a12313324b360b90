package io.npukit.bridge.volcano;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeClient;
import io.npukit.kube.KubeException;
import io.npukit.kube.KubeJson;
import io.npukit.volcano.ChipFault;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.FormatException;
import io.npukit.volcano.SuperPodSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The node's device-info ConfigMap as it was read, or its absence. The object is never changed. */
record StoredConfigMap(String nodeName, Optional<JsonObject> object) {
  static final String COLLECTION =
      KubeClient.path("api", "v1", "namespaces", DeviceInfoConfigMap.NAMESPACE, "configmaps");

  private static final String DESCRIPTION =
      "Written by npukit. Volcano v7.1 and later ignore the free list unless"
          + " self-maintain-available-card is false. Edit only ManuallySeparateNPU.";

  static StoredConfigMap read(KubeClient client, String nodeName) throws KubeException {
    StoredConfigMap absent = new StoredConfigMap(nodeName, Optional.empty());
    try {
      return new StoredConfigMap(nodeName, Optional.of(client.get(absent.path())));
    } catch (KubeException e) {
      if (e.hasStatus(HTTP_NOT_FOUND)) {
        return absent;
      }
      throw e;
    }
  }

  String path() {
    return COLLECTION + KubeClient.path(DeviceInfoConfigMap.name(nodeName));
  }

  /** Returns the resource version; empty text if there is no ConfigMap. */
  String version() {
    return object.map(KubeJson::version).orElse("");
  }

  Optional<String> data(String key) {
    return object.map(it -> KubeJson.texts(it, "data").get(key));
  }

  /** Returns what it says, whatever its check code: the v7.3 scheduler does not look at that. */
  Optional<DeviceInfo> info() {
    try {
      return Optional.of(
          DeviceInfo.parseUnverified(data(DeviceInfoConfigMap.DEVICE_INFO).orElse("")));
    } catch (FormatException e) {
      return Optional.empty();
    }
  }

  List<ChipFault> faults() {
    try {
      return ChipLists.from(info().map(DeviceInfo::deviceList).orElse(Map.of())).faults();
    } catch (FormatException e) {
      return List.of();
    }
  }

  /** Returns whether writing these would change nothing but the time. */
  boolean shows(Map<String, String> deviceList, SuperPodSlot slot, String separated) {
    Optional<String> wanted =
        info().map(old -> new DeviceInfo(deviceList, old.updateTime(), Optional.of(slot)).toJson());
    return wanted.isPresent()
        && wanted.equals(data(DeviceInfoConfigMap.DEVICE_INFO))
        && data(DeviceInfoConfigMap.SEPARATED).equals(Optional.of(separated))
        && "true"
            .equals(
                KubeJson.texts(object.orElseThrow(), "metadata", "labels")
                    .get(DeviceInfoConfigMap.LABEL));
  }

  /** Returns the object to write. It keeps the resource version and all that is not ours. */
  JsonObject with(DeviceInfo info, String separated) {
    JsonObject next = object.map(JsonObject::deepCopy).orElseGet(JsonObject::new);
    next.addProperty("apiVersion", "v1");
    next.addProperty("kind", "ConfigMap");
    JsonObject metadata = KubeJson.open(next, "metadata");
    metadata.addProperty("namespace", DeviceInfoConfigMap.NAMESPACE);
    metadata.addProperty("name", DeviceInfoConfigMap.name(nodeName));
    KubeJson.open(metadata, "labels").addProperty(DeviceInfoConfigMap.LABEL, "true");
    JsonObject data = KubeJson.open(next, "data");
    data.addProperty(DeviceInfoConfigMap.DEVICE_INFO, info.toJson());
    data.addProperty(DeviceInfoConfigMap.DESCRIPTION, DESCRIPTION);
    data.addProperty(DeviceInfoConfigMap.SEPARATED, separated);
    return next;
  }
}

package io.npukit.kubelet;

import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;

/**
 * The JSON form of a CDI spec. It leaves out all it can, as each field may need a newer runtime.
 */
final class CdiJson {
  private CdiJson() {}

  static String of(CdiSpec spec) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonWriter json = new JsonWriter(text)) {
      json.setIndent("  ");
      json.beginObject();
      json.name("cdiVersion").value(lowestVersion(spec));
      json.name("kind").value(spec.kind());
      json.name("devices").beginArray();
      for (CdiSpec.Device device : spec.devices()) {
        json.beginObject().name("name").value(device.name());
        writeEdits(json, device.edits());
        json.endObject();
      }
      json.endArray();
      writeEdits(json, spec.common());
      json.endObject();
    }
    return text.append('\n').toString();
  }

  private static String lowestVersion(CdiSpec spec) {
    boolean dotInClass = spec.kind().lastIndexOf('.') > spec.kind().indexOf('/');
    if (dotInClass) {
      return "0.6.0";
    }
    for (CdiSpec.Device device : spec.devices()) {
      if (Character.isDigit(device.name().charAt(0)) || needsHostPath(device.edits())) {
        return "0.5.0";
      }
    }
    return needsHostPath(spec.common()) ? "0.5.0" : "0.3.0";
  }

  private static boolean needsHostPath(CdiSpec.Edits edits) {
    return edits.deviceNodes().stream().anyMatch(CdiJson::isRenamed);
  }

  private static boolean isRenamed(DeviceNode node) {
    return !node.hostPath().equals(node.containerPath());
  }

  private static void writeEdits(JsonWriter json, CdiSpec.Edits edits) throws IOException {
    if (edits.isEmpty()) {
      return;
    }
    json.name("containerEdits").beginObject();
    if (!edits.env().isEmpty()) {
      json.name("env").beginArray();
      for (Map.Entry<String, String> variable : edits.env().entrySet()) {
        json.value(variable.getKey() + "=" + variable.getValue());
      }
      json.endArray();
    }
    if (!edits.deviceNodes().isEmpty()) {
      json.name("deviceNodes").beginArray();
      for (DeviceNode node : edits.deviceNodes()) {
        json.beginObject().name("path").value(node.containerPath());
        if (isRenamed(node)) {
          json.name("hostPath").value(node.hostPath());
        }
        json.name("permissions").value(node.permissions()).endObject();
      }
      json.endArray();
    }
    if (!edits.mounts().isEmpty()) {
      json.name("mounts").beginArray();
      for (Mount mount : edits.mounts()) {
        json.beginObject();
        json.name("hostPath").value(mount.hostPath());
        json.name("containerPath").value(mount.containerPath());
        json.name("options").beginArray();
        json.value(mount.readOnly() ? "ro" : "rw").value("nosuid").value("bind");
        json.endArray().endObject();
      }
      json.endArray();
    }
    json.endObject();
  }
}

package io.npukit.operator.workloads;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.npukit.operator.api.Codec;
import io.npukit.operator.api.Installation;
import io.npukit.operator.api.NpuCluster;
import io.npukit.operator.api.NpuPool;

/** Resources and objects, from JSON that may leave out its quotes. */
public final class Samples {
  static final Installation INSTALLATION = new Installation("npukit", "quay.example/npukit:1", "");

  private Samples() {}

  public static JsonObject json(String text) {
    return JsonParser.parseString(text).getAsJsonObject();
  }

  static NpuCluster.Spec cluster(String spec) {
    return Codec.read(json(spec), NpuCluster.Spec.class);
  }

  static NpuPool pool(String spec) {
    return Codec.read(json("{metadata: {name: a, uid: u1}, spec: " + spec + "}"), NpuPool.class);
  }
}

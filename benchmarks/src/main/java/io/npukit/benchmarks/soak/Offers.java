package io.npukit.benchmarks.soak;

import com.google.gson.JsonObject;
import io.npukit.allocator.ChipSet;
import io.npukit.kube.Watch;
import io.npukit.volcano.ChipLists;
import io.npukit.volcano.DeviceInfo;
import io.npukit.volcano.DeviceInfoConfigMap;
import io.npukit.volcano.FormatException;
import java.util.List;

/** Shows the judge the free chips in each version of the node's ConfigMap. Thread-safe. */
final class Offers implements Watch.Listener {
  private final Judge judge;
  private final Tally tally;
  private volatile ChipSet free = ChipSet.of();

  Offers(Judge judge, Tally tally) {
    this.judge = judge;
    this.tally = tally;
  }

  ChipSet free() {
    return free;
  }

  @Override
  public void listed(List<JsonObject> configMaps) {
    configMaps.forEach(this::changed);
  }

  @Override
  public void changed(JsonObject configMap) {
    String text =
        configMap.getAsJsonObject("data").get(DeviceInfoConfigMap.DEVICE_INFO).getAsString();
    try {
      free = ChipLists.from(DeviceInfo.parse(text).deviceList()).free();
      judge.published(PodWriter.revision(configMap), free);
      tally.add(Count.PUBLICATIONS);
    } catch (FormatException e) {
      judge.violation("The ConfigMap cannot be read. " + e.getMessage());
    }
  }

  @Override
  public void deleted(JsonObject configMap) {
    judge.violation("The ConfigMap was deleted.");
  }
}

package io.npukit.operator.cleanup;

import static io.npukit.operator.workloads.Samples.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import org.junit.jupiter.api.Test;

class NodeMarksTest {
  @Test
  void whatAnAdminMayHaveSetStays() {
    JsonObject node =
        json(
            "{metadata: {labels: {'npukit.io/npu.present': 'true', 'npukit.io/os': oe}},"
                + " spec: {unschedulable: true}}");

    assertThat(NodeMarks.removal(node)).isEmpty();
  }

  @Test
  void theLabelsThatPlacePodsGo() {
    String labels =
        "{metadata: {labels: {'npukit.io/pool': %1$s, 'npukit.io/plugin': %1$s, 'npukit.io/driver': %1$s}}}";

    assertThat(NodeMarks.removal(json(labels.formatted("a"))))
        .contains(json(labels.formatted("null")));
  }

  @Test
  void ourTaintGoesAndOthersStay() {
    JsonObject node =
        json(
            "{metadata: {resourceVersion: '7'}, spec: {taints: [{key: 'npukit.io/two-owners'}, {key: a}]}}");

    assertThat(NodeMarks.removal(node))
        .contains(
            json("{metadata: {resourceVersion: '7', labels: {}}, spec: {taints: [{key: a}]}}"));
  }

  @Test
  void ourCordonIsLiftedOnlyOnTheNodeAsItWasRead() {
    JsonObject node =
        json("{metadata: {resourceVersion: '7', annotations: {'npukit.io/cordoned': 'true'}}}");

    assertThat(NodeMarks.removal(node))
        .contains(
            json(
                "{metadata: {resourceVersion: '7', labels: {}, annotations: {'npukit.io/cordoned': null}},"
                    + " spec: {unschedulable: null}}"));
  }
}

package io.npukit.bridge.dra;

import com.google.gson.JsonObject;
import io.npukit.kube.KubeException;
import io.npukit.node.ledger.ClaimName;
import java.util.List;
import java.util.Optional;

/** The requests that the driver makes, for one node. */
interface Api {
  /** Returns empty if there is no such claim. */
  Optional<JsonObject> claim(ClaimName name) throws KubeException;

  String nodeUid() throws KubeException;

  /** Returns the driver's slices on this node, whoever wrote them. */
  List<JsonObject> slices() throws KubeException;

  /** Returns the slice as it is stored. */
  JsonObject create(JsonObject slice) throws KubeException;

  /** Returns the slice as it would be stored, and stores nothing. */
  JsonObject tryOut(JsonObject slice) throws KubeException;

  /** Returns the slice as it is stored. It must name the version that it replaces. */
  JsonObject replace(JsonObject slice) throws KubeException;

  /** Does nothing if the slice is gone. */
  void delete(JsonObject slice) throws KubeException;
}

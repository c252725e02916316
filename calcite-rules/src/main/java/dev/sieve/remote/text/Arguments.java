package dev.sieve.remote.text;

import dev.sieve.runtime.pipeline.Context;
import dev.sieve.runtime.pipeline.DynamicFilter;
import java.util.List;
import java.util.Map;

/**
 * What one execution puts into a template.
 *
 * @param context has the statement's parameters and other variables, by name
 * @param localRows the rows of each local input of a change
 * @param keys the join keys to send, by their slot; a slot that is absent lets all rows through
 * @param shares for a list that goes in several statements, the items of this one
 */
public record Arguments(
    Context context,
    List<List<ValueRow>> localRows,
    Map<Integer, DynamicFilter.Summary> keys,
    Map<ItemSource, List<ValueRow>> shares) {

  public Arguments(Context context) {
    this(context, List.of(), Map.of(), Map.of());
  }

  public Arguments withKeys(Map<Integer, DynamicFilter.Summary> newKeys) {
    return new Arguments(context, localRows, newKeys, shares);
  }

  /** The items of a list that go in this statement. */
  List<ValueRow> itemsOf(ItemSource list) {
    List<ValueRow> share = shares.isEmpty() ? null : shares.get(list);
    return share != null ? share : list.items(this);
  }

  Arguments withShare(ItemSource list, List<ValueRow> items) {
    return new Arguments(context, localRows, keys, Map.of(list, items));
  }
}

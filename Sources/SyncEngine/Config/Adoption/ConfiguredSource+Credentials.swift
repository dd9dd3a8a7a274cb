import SyncCore
import SyncSources
import SyncStore

// A source's key, against the one under which its data was stored.
extension ConfiguredSource {
  /// Why the source must not be refreshed in this environment. Its lists then stay as they are.
  func obstacle(in tables: Tables) throws -> Failure? {
    if let missingSecret { return Failure(.refused, missingSecret) }
    guard (loader as? any RationedSource)?.quota.key == .absent,
      try tables.quotas.allowance(of: name)?.keyDigest != nil
    else { return nil }
    return Failure(
      .refused,
      """
      this source had an API key, and now finds none; give it again, or set "api_key": false to \
      go without
      """)
  }

  /// Brings the stored allowance in line with the config.
  func adoptQuota(in tables: Tables) throws {
    let terms = (loader as? any RationedSource)?.quota
    let ledger = QuotaLedger(self)
    let keyDigest = try terms?.key.secret.map(tables.settings.digester.digest)
    let new = QuotaTable.Allowance(
      keyDigest: keyDigest,
      dailyLimit: ledger?.limit,
      sharedLimit: ledger?.sharedLimit,
      isNotModifiedFree: terms?.isNotModifiedFree ?? false)
    guard let old = try tables.quotas.allowance(of: name), old != new else { return }
    try tables.quotas.setAllowance(new, of: name)
    // A new key may belong to another project, whose day is still unspent.
    if new.hasAnotherKey(than: old) { try tables.quotas.forgetSpending(of: name) }
    if new.allowsMore(than: old) {
      try tables.quotas.setExhausted(false, for: name)
      try tables.lists.bringForward(source: name, every: schedule.every)
    }
  }
}

extension QuotaTable.Allowance {
  fileprivate func hasAnotherKey(than old: Self) -> Bool {
    guard let keyDigest, let oldDigest = old.keyDigest else { return false }
    return keyDigest != oldDigest
  }

  fileprivate func allowsMore(than old: Self) -> Bool {
    if isNotModifiedFree, !old.isNotModifiedFree { return true }
    func hasRisen(from old: Int?, to new: Int?) -> Bool {
      guard let old, let new else { return false }
      return new > old
    }
    return hasRisen(from: old.dailyLimit, to: dailyLimit)
      || hasRisen(from: old.sharedLimit, to: sharedLimit)
  }
}

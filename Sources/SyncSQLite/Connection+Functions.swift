import CSyncSQLite

/// The arguments of one call of an SQL function. They are valid only during that call.
package struct FunctionArguments {
  fileprivate let values: UnsafeBufferPointer<OpaquePointer?>

  /// Nil for NULL.
  package func int(at index: Int) -> Int? {
    value(at: index).map { Int(sqlite3_value_int64($0)) }
  }

  /// Nil for NULL.
  package func text(at index: Int) -> String? {
    bytes(at: index).map { String(decoding: $0, as: UTF8.self) }
  }

  /// Nil for NULL.
  package func bytes(at index: Int) -> UnsafeBufferPointer<UInt8>? {
    value(at: index).map(Row.bytes)
  }

  /// Nil for NULL.
  func cString(at index: Int) -> UnsafePointer<CChar>? {
    UnsafeRawPointer(value(at: index).flatMap(sqlite3_value_text))?.assumingMemoryBound(
      to: CChar.self)
  }

  var count: Int { values.count }

  private func value(at index: Int) -> OpaquePointer? {
    guard values.indices.contains(index), sqlite3_value_type(values[index]) != SQLITE_NULL else {
      return nil
    }
    return values[index]
  }
}

/// What an SQL function returns.
package enum FunctionResult {
  case null
  case int(Int)
  case text([UInt8])
  /// Ends the statement with this message, as SQLite's own functions do.
  case error(String)
}

extension Connection {
  /// Lets SQL call `function` from now on. It has to give the same result for the same arguments.
  package func define(
    _ name: String, argumentCount: Int32,
    _ function: @escaping (FunctionArguments) -> FunctionResult
  ) throws {
    try register(
      FunctionBox(function), as: name, argumentCount: argumentCount, flags: SQLITE_DETERMINISTIC)
  }

  /// Lets SQL call `function` for the length of `body`. An error of the function's ends the
  /// statement that has called it, and is thrown from here.
  package func withFunction<Value>(
    _ name: String, argumentCount: Int32, _ function: @escaping (FunctionArguments) throws -> Int,
    during body: () throws -> Value
  ) throws -> Value {
    let box = FunctionBox { .int(try function($0)) }
    try register(box, as: name, argumentCount: argumentCount, flags: 0)
    defer { sqlite3_create_function(handle, name, argumentCount, SQLITE_UTF8, nil, nil, nil, nil) }
    do {
      return try body()
    } catch {
      throw box.error ?? error
    }
  }

  private func register(_ box: FunctionBox, as name: String, argumentCount: Int32, flags: Int32)
    throws
  {
    let code = sqlite3_create_function_v2(
      handle, name, argumentCount, SQLITE_UTF8 | flags, Unmanaged.passRetained(box).toOpaque(),
      { context, count, values in
        let box = Unmanaged<FunctionBox>.fromOpaque(sqlite3_user_data(context))
        let values = UnsafeBufferPointer(start: values, count: Int(count))
        box.takeUnretainedValue().call(FunctionArguments(values: values), in: context)
      }, nil, nil, { box in box.map { Unmanaged<FunctionBox>.fromOpaque($0).release() } })
    guard code == SQLITE_OK else { throw SQLiteError(handle) }
  }
}

private final class FunctionBox {
  private let function: (FunctionArguments) throws -> FunctionResult
  private(set) var error: (any Error)?

  init(_ function: @escaping (FunctionArguments) throws -> FunctionResult) {
    self.function = function
  }

  func call(_ arguments: FunctionArguments, in context: OpaquePointer?) {
    do {
      switch try function(arguments) {
      case .null: sqlite3_result_null(context)
      case .int(let number): sqlite3_result_int64(context, Int64(number))
      case .text(let bytes): sync_result_text(context, bytes, sqlite3_uint64(bytes.count))
      case .error(let message): sqlite3_result_error(context, message, -1)
      }
    } catch {
      self.error = error
      sqlite3_result_error_code(context, SQLITE_ERROR)
    }
  }
}

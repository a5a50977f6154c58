/** Returns a maker of calls to a function that joins the file when it is first needed. */
exports.helper = function helper({ api, program }, name, definition) {
  let id;
  return (...args) => {
    if (!id) {
      id = program.scope.generateUid(name);
      const declaration = api.template.statement.ast(`function ${id}${definition}`);
      program.scope.registerDeclaration(program.pushContainer('body', declaration)[0]);
    }
    const nodes = args.map((arg) => (typeof arg === 'string' ? api.types.stringLiteral(arg) : arg));
    return api.types.callExpression(api.types.identifier(id), nodes);
  };
};

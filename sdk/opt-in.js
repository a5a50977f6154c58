// How metro.js tells the Babel plugin, in Metro's workers, to work on a production bundle. The value is
// Metro's process id, so a variable left in a shell turns nothing on.
const VARIABLE = 'SQUIGGLE_OPTED_IN_BY';

exports.optIn = () => {
  process.env[VARIABLE] = String(process.pid);
};

exports.isOptedIn = () => [process.pid, process.ppid].includes(Number(process.env[VARIABLE]));

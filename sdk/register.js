// Metro drops this branch, and all that it requires, from a release bundle.
if (__DEV__) require('./src/start');
